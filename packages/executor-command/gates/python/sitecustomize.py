"""Found through PYTHONPATH. Holds Python before it opens the hook's script, until one byte comes on stdin."""

import os
import sys

COMMON = "json re pathlib subprocess datetime typing shlex fnmatch".split()


def leave_search_path():
    """Takes this folder off the path, and returns the folders that the user's own PYTHONPATH names."""
    here, _, theirs = os.environ.pop("PYTHONPATH").partition(os.pathsep)
    if theirs:
        os.environ["PYTHONPATH"] = theirs
    sys.path.remove(here)
    sys.path_importer_cache.pop(here, None)
    return theirs.split(os.pathsep) if theirs else []


def warm():
    """Imports from the standard library alone, and stops early if the event comes meanwhile."""
    whole_path = sys.path[:]
    sys.path[:] = [folder for folder in whole_path if folder.startswith(os.path.dirname(os.__file__))]
    try:
        import select

        for name in COMMON:
            if select.select([0], [], [], 0)[0]:
                return
            __import__(name)
        spare_collection_at_exit()
    except Exception:
        pass
    finally:
        sys.path[:] = whole_path


def spare_collection_at_exit():
    import gc

    gc.collect()
    gc.freeze()
    # The hook's globals must stay collectable, or a file that it leaves open would never be flushed.
    main = type(sys)("__main__")
    vars(main).update(vars(sys.modules["__main__"]))
    sys.modules["__main__"] = main


def script_folders():
    script = os.path.realpath(sys.argv[0])
    return [os.curdir] if sys.argv[0] in ("-c", "-m") else [os.path.dirname(script), script]


def module_names_in(folder):
    try:
        return {entry.partition(".")[0] for entry in os.listdir(folder or os.curdir)}
    except OSError:
        return set()


def hold():
    loaded = set(sys.modules)
    try:
        folders = leave_search_path()
        warm()
    finally:
        # Python carries on after an error in this file, so nothing may skip the wait.
        if not os.read(0, 1):
            os._exit(0)
    preloaded = set(sys.modules) - loaded
    if any(preloaded & module_names_in(folder) for folder in folders + script_folders()):
        for name in preloaded:
            del sys.modules[name]


hold()
# The user's own code is not for the probe to run.
if not sys.argv[0].endswith("/gates/probes/probe.py"):
    # The real one takes this module's place. If there is none, Python expects the error.
    del sys.modules["sitecustomize"]
    import sitecustomize
