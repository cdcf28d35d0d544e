"""Python runs this at its start. The programs that it goes on to run need no sanitizer loaded."""
import os

os.environ.pop("LD_PRELOAD", None)
os.environ.pop("ASAN_OPTIONS", None)
