import os

# The tests run in two processes, whose threads would wait on each other. Torch reads this when it is imported.
os.environ.setdefault("OMP_NUM_THREADS", "1")
