"""Has Slack's Python SDK check each line of input: a list of blocks, or a view."""
import json
import sys

from slack_sdk.models.blocks import Block
from slack_sdk.models.views import View

count = 0
for count, line in enumerate(sys.stdin, 1):
    payload = json.loads(line)
    try:
        for block in payload if isinstance(payload, list) else payload["blocks"]:
            Block.parse(block).to_dict()  # an unknown block parses to None, and fails here
        if isinstance(payload, dict):
            View(**payload).to_dict()
    except Exception as error:
        sys.exit(f"refused: {error}\n{line[:2000]}")
print(count)
