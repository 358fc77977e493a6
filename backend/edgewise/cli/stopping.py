"""Asking a server or a worker to stop."""

import signal
from queue import SimpleQueue


class StopRequest:
    """A flag for the main thread to look at when it is ready.

    An exception from a signal handler would be lost in a finaliser or a weak reference's callback, which imports run
    all the time. Elsewhere it could leave threads that nothing stops. Unlike an `Event`, a `SimpleQueue` can be used
    in a handler.
    """

    def __init__(self) -> None:
        self._requests: SimpleQueue[None] = SimpleQueue()

    def listen_for_signals(self) -> None:
        """The first SIGTERM or Ctrl+C makes the request. Another interrupts whatever keeps it waiting."""

        def handle(*_: object) -> None:
            if self.is_made():
                raise KeyboardInterrupt
            self.make()

        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, handle)

    def make(self) -> None:
        self._requests.put(None)

    def is_made(self) -> bool:
        return not self._requests.empty()

    def wait(self) -> None:
        self._requests.put(self._requests.get())
