"""One module for each code that `lint` reports, named for it.

Each has a `PAGE`. Unless the parser or the resolver finds the fault on its way, it also has a `check`, which takes a
Survey and yields findings. To add a lint, add its module and list it in `codes.py`.
"""
