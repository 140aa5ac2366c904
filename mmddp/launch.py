"""How this process was started."""

import os


def is_first_process() -> bool:
    """Of several processes that run one command, only the first prints and writes."""
    return all(os.environ.get(name, "0") == "0" for name in ("RANK", "LOCAL_RANK", "SLURM_PROCID"))
