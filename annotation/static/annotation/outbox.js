// Sends changes to the server one at a time and in order, and keeps each until it is acknowledged.
// Each has a token, so sending it twice is harmless; that makes retries and reloads safe.

const RETRY_MS = 2000;
const byId = (id) => document.getElementById(id);

export class Refusal extends Error {}

export async function request(url, body) {
  const csrf = document.cookie.match(/(?:^|; )workbench_csrf=([^;]*)/)?.[1];
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    headers: { Accept: "application/json", "Content-Type": "application/json", "X-CSRFToken": csrf },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(20000),
  }).catch(() => {
    throw new Error("The server cannot be reached. Your work is kept here, and is sent when it is back.");
  });
  if (response.redirected) throw new Error("You are signed out. Sign in again in another tab; your work is kept here.");
  if (response.status === 400) throw new Refusal((await response.json()).detail);
  if (response.status === 403 || response.status === 404) throw new Refusal("You no longer have access to this.");
  const cause = [503, 507].includes(response.status) && (await response.json().catch(() => ({}))).detail;
  if (cause) throw new Error(`${cause} Your work is kept here, and is being sent again.`);
  if (!response.ok) throw new Error("The server failed. Your work is kept here, and is being sent again.");
  return response.json();
}

// crypto.randomUUID needs HTTPS, which a server on a local network may lack.
function newToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Outbox {
  #tail = Promise.resolve();
  #waiting = 0;
  #stamp = 0;

  constructor(owner) {
    this.prefix = `outbox ${owner} `;
  }

  // Resolves with the server's answer, or with null if the user discards a refused change.
  send(url, body) {
    const change = { url, body: { ...body, token: newToken() } };
    this.#stamp = Math.max(Date.now(), this.#stamp + 1);
    const name = `${this.prefix}${this.#stamp} ${change.body.token}`;
    localStorage.setItem(name, JSON.stringify(change));
    return this.#queue(name, change);
  }

  // Sends what an earlier page left. Resolves with whether there was anything.
  async resume() {
    const names = Object.keys(localStorage).filter((name) => name.startsWith(this.prefix));
    await Promise.all(names.sort().map((name) => this.#queue(name, JSON.parse(localStorage.getItem(name)))));
    return names.length > 0;
  }

  // Resolves once everything sent so far is acknowledged.
  drained() {
    return this.#tail;
  }

  #queue(name, change) {
    this.#count(+1);
    this.#tail = this.#tail.then(async () => {
      const answer = await insist(() => request(change.url, change.body));
      localStorage.removeItem(name);
      this.#count(-1);
      return answer;
    });
    return this.#tail;
  }

  #count(change) {
    this.#waiting += change;
    byId("saving").textContent = this.#waiting ? "Saving…" : "Saved";
  }
}

// Tries until it works, with the failure on show. Only a refusal can be given up, and only by the user.
export async function insist(attempt) {
  for (;;) {
    try {
      const answer = await attempt();
      showFailure(null);
      return answer;
    } catch (error) {
      showFailure(error);
      const again = await new Promise((resolve) => {
        byId("retry").onclick = () => resolve(true);
        byId("discard").onclick = () => resolve(false);
        if (!(error instanceof Refusal)) setTimeout(resolve, RETRY_MS, true);
      });
      if (!again) return showFailure(null);
    }
  }
}

function showFailure(error) {
  document.body.classList.toggle("unsaved", Boolean(error));
  byId("failure").hidden = !error;
  if (!error) byId("failure-keys").hidden = true;
  byId("failure-cause").textContent = error?.message ?? "";
  byId("discard").hidden = !(error instanceof Refusal);
  return null;
}
