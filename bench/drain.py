"""The peer of `bread --summary`: Drain3 with its defaults on the log named, from the data folder."""

import importlib
import sys

sys.path.insert(0, "drain3")
miner = importlib.import_module("drain3.drain").Drain()
with open(sys.argv[1]) as log:
    for line in log:
        miner.add_log_message(line)
print(len(miner.clusters))
