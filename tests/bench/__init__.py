"""The parts of `tests/benchmark.py`: its workloads, its clock, and what derive is compared with."""
