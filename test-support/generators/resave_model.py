"""Opens a model's bytes with Python's safetensors and writes them again: resave_model.py IN OUT."""

import sys

from safetensors import safe_open
from safetensors.numpy import save_file

with safe_open(sys.argv[1], "np") as file:
    save_file({name: file.get_tensor(name) for name in file.keys()}, sys.argv[2], file.metadata())
