"""Times icepool and dyce on the rolls of odds.rs, beside the last run of `cargo bench --features benchmarks --bench odds`.

    pip install icepool 'dyce>=0.7'
    cargo bench --features benchmarks --bench odds && python3 benches/odds_peers.py

Both libraries cache their results, so every measurement is made in a new process, after the imports.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

# A d6 explodes more than 15 times with a chance under 1e-12.
ROLLS = {
    "100d6": ("100 @ d(6)", "100 @ H(6)"),
    "20d10kh10": ("d(10).highest(20, 10)", "(20 @ P(10)).at(slice(-10, None))"),
    "50d20kh25": ("d(20).highest(50, 25)", "(50 @ P(20)).at(slice(-25, None))"),
    "10d6!": ("10 @ d(6).explode(depth=15)", "10 @ explode_n(H(6), n=15)"),
    "100d100": ("100 @ d(100)", "100 @ H(100)"),
}
IMPORTS = ("from icepool import d", "from dyce import H, P, explode_n")
PATIENCE = 30  # seconds
RUNS = 3


def milliseconds(imports, work):
    """The best processor time of a few runs, or infinity if it takes too long."""
    program = f"{imports}; from time import process_time as now; start = now(); {work}; print(now() - start)"
    command = [sys.executable, "-W", "ignore", "-c", program]
    try:
        return 1e3 * min(float(subprocess.check_output(command, timeout=PATIENCE)) for _ in range(RUNS))
    except subprocess.TimeoutExpired:
        return float("inf")


def ours(roll):
    target = Path(os.environ.get("CARGO_TARGET_DIR", "target"))
    estimates = json.loads((target / "criterion/odds" / roll / "new/estimates.json").read_text())
    return estimates["median"]["point_estimate"] / 1e6


print(f"{'ms':<10}{'fatekeeper':>12}{'icepool':>12}{'dyce':>12}{'times faster':>14}")
for roll, works in ROLLS.items():
    own = ours(roll)
    icepool, dyce = map(milliseconds, IMPORTS, works)
    print(f"{roll:<10}{own:>12.3f}{icepool:>12.1f}{dyce:>12.1f}{min(icepool, dyce) / own:>14.0f}", flush=True)
