"""Prints its input, its interpreter and the paths that Python read on the way to the gate, a line each."""

import os
import site
import sys

folders = site.getsitepackages() + [site.getusersitepackages()]
names = [os.path.join(folder, name) for folder in folders if os.path.isdir(folder) for name in os.listdir(folder)]
path_files = [name for name in names if name.endswith(".pth")]
print(sys.stdin.read(), sys.executable, os.path.join(sys.prefix, "pyvenv.cfg"), *folders, *path_files, sep="\n")
