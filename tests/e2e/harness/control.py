"""A client of the control API."""

import threading

import grpc

from harness.protos import message_class, pool
from harness.waiting import PATIENCE


class Control:
    """Each method of the service is an attribute that takes the request's fields as keywords.

    Nested messages may be dicts, and enum values their names. A failure raises grpc.RpcError.
    """

    def __init__(self, runtime_dir):
        self._metadata = [("tau-token", (runtime_dir / "token").read_text().strip())]
        options = [
            ("grpc.max_receive_message_length", -1),
            ("grpc.enable_http_proxy", 0),
            ("grpc.use_local_subchannel_pool", 1),
        ]
        self._channel = grpc.insecure_channel(f"unix:{runtime_dir}/control", options)

    def __getattr__(self, name):
        return lambda **fields: self.begin(name, **fields).result()

    def begin(self, name, **fields):
        """Starts a call, and returns its future or its stream. Either can be cancelled."""
        method = pool().FindMethodByName(f"tau.control.v1.Control.{name}")
        request = message_class(method.input_type.full_name)(**fields)
        stub = (
            f"/tau.control.v1.Control/{name}",
            type(request).SerializeToString,
            message_class(method.output_type.full_name).FromString,
        )
        if method.server_streaming:
            return self._channel.unary_stream(*stub)(request, metadata=self._metadata)
        return self._channel.unary_unary(*stub).future(request, PATIENCE * 2, self._metadata)

    def close(self):
        self._channel.close()


class EventStream:
    """Reads a stream of events into `events`, on a thread of its own."""

    def __init__(self, call):
        self.events = []
        self.error = None
        self.ended = False
        self._call = call
        self._cursor = 0
        self._changed = threading.Condition()
        threading.Thread(target=self._read, daemon=True).start()
        self.snapshot = self.wait("snapshot")

    def all(self, kind):
        """The payloads of the events of one kind that have come so far."""
        return [getattr(event, kind) for event in list(self.events) if event.HasField(kind)]

    def wait(self, kind, where=lambda payload: True):
        """The next matching event's payload, after the one that the last `wait` returned."""
        with self._changed:
            while True:
                while self._cursor < len(self.events):
                    event = self.events[self._cursor]
                    self._cursor += 1
                    if event.HasField(kind) and where(getattr(event, kind)):
                        return getattr(event, kind)
                if self.ended:
                    raise self.error or AssertionError(f"the stream ended before a {kind} event")
                if not self._changed.wait(PATIENCE):
                    raise AssertionError(f"no {kind} event came; the last: {self.events[-5:]}")

    def drop(self):
        """Leaves as a client does whose connection breaks."""
        self._call.cancel()

    def _read(self):
        try:
            for event in self._call:
                with self._changed:
                    self.events.append(event)
                    self._changed.notify_all()
        except grpc.RpcError as error:
            self.error = error
        with self._changed:
            self.ended = True
            self._changed.notify_all()


class Session(EventStream):
    """One client attached to a session."""

    def __init__(self, control, **attach_request):
        super().__init__(control.begin("Attach", **attach_request))
        self.control = control
        self.id = self.snapshot.session.id

    def submit(self, text, steer=False):
        """Sends a prompt or runs a slash command, and returns the SubmitResponse."""
        delivery = "DELIVERY_STEER" if steer else "DELIVERY_FOLLOW_UP"
        return self.control.Submit(session_id=self.id, text=text, delivery=delivery)

    def prompt(self, text):
        """Runs a whole turn, and returns its TurnEnded."""
        self.submit(text)
        return self.finish()

    def finish(self):
        """Waits for the next turn to end and the session to be idle; returns the TurnEnded."""
        ended = self.wait("turn_ended")
        self.wait("idle")
        return ended

    def call(self, tool, arguments="{}"):
        """Runs a tool through the hooks, and returns the result's Message."""
        return self.control.CallTool(session_id=self.id, tool=tool, arguments=arguments)

    def cancel(self):
        self.control.Cancel(session_id=self.id)

    def answer(self, dialog, **answer):
        """Takes `confirmed`, `value` or `canceled`."""
        self.control.Answer(dialog_id=dialog.id, answer=answer)

    def history(self):
        """The stored messages."""
        return list(self.control.GetSession(session_id=self.id).messages)

    def notices(self):
        """The text of the notices so far, one a line, as `level source: text`."""
        return "\n".join(f"{n.level} {n.source}: {n.text}" for n in self.all("notice"))

    def quit(self):
        self.control.Detach(session_id=self.id, client_id=self.snapshot.client_id, reason="quit")
