from glassbot.core import jit

SOURCES = {
    "outer": "from glassbot.middle import (\n    twice,\n)\ndef run():\n    return twice()\n",
    "middle": "from glassbot import inner\n",
    "inner": "GAIN = 1\n",
    "unrelated": "GAIN = 1\n",
}


def test_a_kernels_name_in_the_cache_follows_every_source_that_it_imports(tmp_path, monkeypatch):
    (package := tmp_path / "glassbot").mkdir()
    monkeypatch.setattr(jit, "_SOURCE_ROOT", tmp_path)

    def name(**edits):
        for module, text in SOURCES.items():
            (package / f"{module}.py").write_text(text + edits.get(module, ""))
        jit._read_source.cache_clear()
        # Only the function is defined, since its imports exist for the digest alone.
        scope = {"__name__": "outer"}
        exec(compile("def run(): return 1", package / "outer.py", "exec"), scope)
        return jit.kernel(scope["run"]).py_func.__qualname__

    try:
        edited = {name(**{module: "GAIN = 2\n"}) for module in ("outer", "middle", "inner")}
        assert len(edited - {name()}) == 3
        assert name(unrelated="GAIN = 2\n") == name()
    finally:
        jit._read_source.cache_clear()


def test_a_kernel_is_kept_once_for_each_function_that_it_closes_over():
    def calling(step):
        return jit.kernel(lambda: step()).py_func.__qualname__

    def first(): ...

    def second(): ...

    assert calling(first) == calling(first) != calling(second)
