"""The project's protobuf messages, made from proto/ when first needed."""

import functools
import subprocess

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from harness.paths import REPO


@functools.cache
def pool():
    root = REPO / "proto"
    files = [path.relative_to(root) for path in sorted(root.rglob("*.proto"))]
    command = ["protoc", "-I.", "--include_imports", "--descriptor_set_out=/dev/stdout", *files]
    compiled = subprocess.run(command, cwd=root, check=True, stdout=subprocess.PIPE).stdout
    result = descriptor_pool.DescriptorPool()
    for file in descriptor_pb2.FileDescriptorSet.FromString(compiled).file:
        result.Add(file)
    return result


def message_class(full_name):
    """The class of a message such as `tau.plugin.v1.View`."""
    return message_factory.GetMessageClass(pool().FindMessageTypeByName(full_name))
