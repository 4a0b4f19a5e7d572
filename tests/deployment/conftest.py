import logging
import os
from types import SimpleNamespace
from uuid import uuid4

import pytest

collect_ignore = [] if os.environ.get("DATABASE_URL") else ["test_compose.py"]


@pytest.fixture(scope="module")
def s3():
    """An empty bucket on a local server, and the variables that lead to it."""
    import boto3
    from moto.server import ThreadedMotoServer

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    variables = {
        "AWS_ENDPOINT_URL": "http://{}:{}".format(*server.get_host_and_port()),
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "NO_PROXY": "127.0.0.1",
    }
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        for name, value in variables.items():
            patch.setenv(name, value)
        bucket = boto3.Session().resource("s3").create_bucket(Bucket=f"b{uuid4().hex}")
        yield SimpleNamespace(bucket=bucket, variables=variables)
    server.stop()
