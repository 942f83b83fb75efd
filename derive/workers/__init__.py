"""Processes that can be killed, on this machine or on a cluster, in which every search runs."""
