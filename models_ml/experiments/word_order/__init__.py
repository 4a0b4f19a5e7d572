"""The experiment of Tsukamoto and Teraoka: Table 3."""
