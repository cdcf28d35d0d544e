"""Ctrl-C stops a call that would not end, and leaves nothing behind."""
import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import weft
from support import PYTHON, main, same


def endless() -> weft.Result:
    return weft.simulate("mesh(4, 4)", load=0.1, cycles=10 ** 9, packets="out/packets.csv")


def is_working() -> bool:
    return any(thread.name == "weft" for thread in threading.enumerate())


def wait_until(condition: Callable[[], object]) -> None:
    while not condition():
        time.sleep(0.01)


def assert_interrupted(call: Callable[[], object], has_started: Callable[[], object]) -> None:
    """The thread that sends the signal could not run if the call held the GIL."""
    def press() -> None:
        wait_until(has_started)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=press, daemon=True).start()
    try:
        call()
    except KeyboardInterrupt:
        return
    raise AssertionError("the call came to its end")


def test_simulation() -> None:
    assert_interrupted(endless, lambda: os.path.exists("out"))
    wait_until(lambda: not is_working())
    same(os.listdir(), [])
    assert weft.route("mesh(4, 4)").answer


def test_helper_program() -> None:
    Path("gnuplot").write_text("#!/bin/sh\necho $$ >\"$MARK.new\"; mv \"$MARK.new\" \"$MARK\"\n"
                               "exec sleep 600\n")
    os.chmod("gnuplot", 0o755)
    Path("table.csv").write_text("a,b\n1,2\n")
    path, mark = os.environ["PATH"], Path("pid").absolute()
    os.environ.update(PATH=f"{os.getcwd()}:{path}", MARK=str(mark))
    assert_interrupted(lambda: weft.plot("table.csv", x="a", y="b", output="a.svg"), mark.exists)
    os.environ["PATH"] = path
    wait_until(lambda: not is_working())
    assert not os.path.exists(f"/proc/{int(mark.read_text())}")
    same(sorted(os.listdir()), ["gnuplot", "pid", "table.csv"])


def test_read_that_waits() -> None:
    os.mkfifo("pipe.edges")
    assert_interrupted(lambda: weft.export("pipe.edges", output="net.json"), is_working)
    writer = os.open("pipe.edges", os.O_RDWR)
    os.write(writer, b"0 1\n")
    os.close(writer)
    wait_until(lambda: not is_working())
    same(os.listdir(), ["pipe.edges"])


def test_other_threads() -> None:
    with ThreadPoolExecutor() as pool:
        future = pool.submit(endless)
        wait_until(lambda: os.path.exists("out"))
        weft.interrupt()
        assert isinstance(future.exception(), KeyboardInterrupt)
    same(os.listdir(), [])


def test_exit_during_a_call() -> None:
    subprocess.run([PYTHON, "-c", "import os, threading, interrupts\n"
                    "threading.Thread(target=interrupts.endless, daemon=True).start()\n"
                    "interrupts.wait_until(lambda: os.path.exists('out'))"], check=True)
    same(os.listdir(), [])


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    main(globals())
