"""Protobuf code, which scripts/build-python generates from proto/."""
