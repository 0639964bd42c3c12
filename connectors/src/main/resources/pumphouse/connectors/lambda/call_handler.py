"""Calls a Lambda handler once: the event is standard input, and the answer standard output.

The arguments are the handler, as in src/app.lambda_handler, and the seconds that it may take.
"""

import decimal
import importlib
import json
import os
import sys
import time
import types
import uuid


def encode(value: object) -> object:
    """Handlers often return what base64.b64encode gave them, which is bytes."""
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, decimal.Decimal):
        return float(value)
    raise TypeError(f"The handler returned a {type(value).__name__}, which JSON cannot hold")


def main(handler: str, seconds: str) -> None:
    deadline = time.monotonic() + int(seconds)
    # Whatever the handler prints is its log, and must stay out of the answer.
    answer = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    folder, _, dotted = handler.rpartition("/")
    module, _, function = dotted.rpartition(".")
    sys.path.insert(0, os.path.abspath(folder))
    context = types.SimpleNamespace(
        function_name=module,
        function_version="$LATEST",
        invoked_function_arn=f"arn:aws:lambda:us-east-1:000000000000:function:{module}",
        memory_limit_in_mb="128",
        aws_request_id=str(uuid.uuid4()),
        log_group_name=f"/aws/lambda/{module}",
        log_stream_name="local",
        identity=None,
        client_context=None,
        get_remaining_time_in_millis=lambda: int((deadline - time.monotonic()) * 1000),
    )
    result = getattr(importlib.import_module(module), function)(json.load(sys.stdin.buffer), context)
    with answer:
        answer.write(json.dumps(result, default=encode))


main(*sys.argv[1:])
