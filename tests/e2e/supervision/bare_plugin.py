"""The least that a plugin in another language can be: three methods on a loopback port."""

from concurrent.futures import ThreadPoolExecutor

import grpc


def text_field(text):
    """A message whose field 1 is this short string."""
    return bytes([0x0A, len(text)]) + text


def answering(reply):
    return grpc.unary_unary_rpc_method_handler(lambda request, context: reply)


methods = {
    "GetMetadata": answering(text_field(b"bare")),
    "GetTools": answering(text_field(text_field(b"greet"))),
    "ExecuteTool": answering(text_field(b"hello over TCP")),
}
service = grpc.method_handlers_generic_handler("tau.plugin.v1.ExtensionService", methods)
server = grpc.server(ThreadPoolExecutor(2), handlers=[service])
port = server.add_insecure_port("127.0.0.1:0")
server.start()
print(f"1|2|tcp|127.0.0.1:{port}|grpc", flush=True)
server.wait_for_termination()
