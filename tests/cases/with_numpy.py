"""Holds the .npy reader and the tolerances against NumPy. Takes the path of show-cases."""

import itertools
import json
import pickle
import subprocess
import sys

import numpy as np

random = np.random.default_rng(1)


def show(cases):
    with open("cases.yaml", "w") as file:
        for number, case in enumerate(cases):
            whole = {"name": f"c{number}", "dtypes": "f32", "launch": {"threads": 1}, "kernel": ";",
                     "outputs": {"y": {"expect": [0]}}, **case}
            print("---", json.dumps(whole), file=file)
    return subprocess.run([sys.argv[1], "--bits", "cases.yaml"], capture_output=True, text=True)


def lines(cases, marker):
    result = show(cases)
    assert result.returncode == 0, result.stderr
    found = [line.split(marker)[1] for line in result.stdout.splitlines() if marker in line]
    assert len(found) == len(cases)
    return found


def bits_of(array):
    flat = array.astype(array.dtype.newbyteorder("<")).flatten(order="C")
    return "".join(f" {word:x}" for word in flat.view(f"<u{flat.itemsize}"))


def check_layouts():
    codes = "b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8".split()
    shapes = [(), (0,), (5,), (3, 4), (2, 0, 3), (2, 3, 1, 4)]
    cases, arrays = [], []
    for code, shape, endian, order, version in itertools.product(codes, shapes, "<>", "CF", (1, 2, 3)):
        dtype = np.dtype(endian + code)
        noise = random.bytes(int(np.prod(shape)) * dtype.itemsize)
        values = np.frombuffer(noise, "i1") > 0 if code == "b1" else np.frombuffer(noise, dtype)
        array = np.array(values.reshape(shape), order=order)
        name = f"{len(cases)}.npy"
        with open(name, "wb") as file:
            np.lib.format.write_array(file, array, version=(version, 0))
        cases.append({"dtypes": dtype.name, "inputs": {"x": name}})
        arrays.append(array)
    for array, line in zip(arrays, lines(cases, " x ")):
        assert line.split(" ", 1)[1] == f"{list(array.shape)}:{bits_of(array)}", (array, line)


def check_conversions():
    wide = random.normal(size=500) * 10.0 ** random.integers(-9, 4, 500)
    whole = random.integers(-(2**62), 2**62, 500)
    np.save("wide.npy", wide)
    np.save("whole.npy", whole)
    np.save("brain.npy", np.array([0x3F80, 0xC020], "<u2").view("V2"))
    found = lines([{"dtypes": "half", "inputs": {"x": "wide.npy"}},
                   {"inputs": {"x": "wide.npy"}},
                   {"inputs": {"x": {"file": "whole.npy", "dtype": "T"}}},
                   {"dtypes": "bf16", "inputs": {"x": "brain.npy"}}], " x ")
    expected = [bits_of(wide.astype("f2")), bits_of(wide.astype("f4")), bits_of(whole.astype("f4")),
                " 3f80 c020"]
    assert [line.split(":")[1] for line in found] == expected


def check_other_files():
    a, b = random.normal(size=(3, 4)).astype("f4"), np.asfortranarray(random.normal(size=(2, 5)))
    np.savez("stored.npz", a=a, **{"layer.0/b": b})
    np.savez_compressed("compressed.NPZ.npz", a=a, b=b)
    np.savez("single.npz", a)
    a.tofile("raw.bin")
    arrays = [("stored.npz:a", a), ("stored.npz:layer.0/b", b), ("compressed.NPZ.npz:a.npy", a),
              ("compressed.NPZ.npz:b", b), ("single.npz", a), ("raw.bin", a.flatten()),
              ({"file": "raw.bin", "shape": [3, 4]}, a)]
    assert lines([{"inputs": {"x": name}} for name, _ in arrays], " x f32 ") == [
        f"{list(array.shape)}:{bits_of(array.astype('f4'))}" for _, array in arrays]


def check_refusals():
    np.save("objects.npy", np.array([1, "two"], object), allow_pickle=True)
    np.save("records.npy", np.zeros(2, [("a", "f4"), ("b", "O")]), allow_pickle=True)
    np.save("complex.npy", np.zeros(2, "c8"))
    np.save("text.npy", np.array(["a"]))
    np.save("large.npy", np.array([[1, 2], [1e39, 4]]))
    np.save("indices.npy", np.arange(3, dtype="i8"))
    np.savez("archive.npz", weights=np.zeros(2), bias=np.array([1, "two"], object))
    np.savez_compressed("packed.npz", np.arange(1000.0))
    with open("packed.npz", "rb") as file:
        packed = file.read()
    size = packed.rindex(b"PK\1\2") + 24
    for name, content in {
        "cut.npz": packed[:-30], "flipped.npz": packed[:200] + b"damage" + packed[206:], "odd.bin": b"12345",
        "larger.npz": packed[:size] + b"\0\0\0\xf0" + packed[size + 4:],
        "smaller.npz": packed[:size] + b"\x80\0\0\0" + packed[size + 4:],
    }.items():
        with open(name, "wb") as file:
            file.write(content)
    with open("pickle.npy", "wb") as file:
        pickle.dump(np.zeros(2), file)
    with open("large.npy", "rb") as whole, open("short.npy", "wb") as file:
        file.write(whole.read()[:-1])
    with open("vast.npy", "wb") as file:
        np.lib.format.write_array_header_1_0(
            file, {"descr": "<f4", "fortran_order": False, "shape": (2**32, 2**32)})
    for name, words in {
        "objects.npy": "pickled", "records.npy": "pickled", "pickle.npy": "pickled",
        "complex.npy": "'<c8'", "text.npy": "'<U1'",
        "archive.npz": "name one, as in ./archive.npz:weights", "archive.npz:bias": "pickled",
        "archive.npz:wieghts": "did you mean 'weights'?", "cut.npz": "is not a .npz file",
        "flipped.npz": "is damaged", "smaller.npz": "is damaged", "larger.npz": "larger than the limit",
        "odd.bin": "5 bytes, which is not a whole number of f32 values",
        "large.npy": "element [1, 0] of ./large.npy is 1e+39, which does not fit f32",
        "indices.npy": "add 'dtype: i64'", "short.npy": "has 31 bytes of data",
        "vast.npy": "larger than the limit",
    }.items():
        result = show([{"inputs": {"x": name}}])
        assert result.returncode and "cases.yaml:1: " in result.stderr and words in result.stderr, result


def check_allclose():
    specials = [0.0, -0.0, np.inf, -np.inf, np.nan, 1.0, sys.float_info.max]
    expected = random.normal(size=3000) * 10.0 ** random.integers(-6, 3, 3000)
    got = expected * (1 + random.normal(size=3000) * 0.1) + random.normal(size=3000) * 1e-3
    expected = np.concatenate([expected, np.repeat(specials, len(specials))])
    got = np.concatenate([got, np.tile(specials, len(specials))])
    np.save("expected.npy", expected)
    np.save("got.npy", got)
    figures = [(0.1, 0), (0, 1e-3), (0.05, 1e-3), (0, 0)]
    cases = [{"dtypes": "f64", "outputs": {"y": {"initial": "got.npy", "expect": "expected.npy",
                                                 "rtol": rtol, "atol": atol}}} for rtol, atol in figures]
    for (rtol, atol), line in zip(figures, lines(cases, "verdicts: ")):
        close = np.isclose(got, expected, rtol, atol, equal_nan=True)
        assert close.any() and not close.all()
        assert line == "".join("+" if each else "-" for each in close), (rtol, atol)


def check_broadcasting():
    shapes = [(), (1,), (2,), (3,), (6,), (1, 1), (3, 1), (1, 3), (2, 3), (3, 2), (2, 1, 1), (2, 1, 3)]
    triples = [(a, b, ()) for a, b in itertools.product(shapes, shapes)]
    triples += itertools.permutations([(3,), (3, 1), (3, 1, 1)])
    cases, sizes = [], []
    for triple in triples:
        a, b, c = (np.arange(1, np.prod(shape, dtype=int) + 1).reshape(shape) for shape in triple)
        inputs = {name: {"values": array.flatten().tolist(), "shape": list(array.shape)}
                  for name, array in zip("abc", (a, b, c))}
        case = {"inputs": inputs, "outputs": {"y": {"formula": "100 * a + 10 * b + c"}}}
        # The one addition to NumPy's rules: a flat array that is as long as the result.
        if {a.shape, b.shape} in ({(6,), (2, 3)}, {(6,), (3, 2)}, {(6,), (2, 1, 3)}):
            a, b = (each.reshape(max(a.shape, b.shape, key=len)) for each in (a, b))
        try:
            result = 100 * a + 10 * b + c
        except ValueError:
            assert "do not broadcast together" in show([case]).stderr, triple
            continue
        # The first output infers its shape, and the others hold NumPy's values in two shapes.
        case["outputs"]["shaped"] = {**case["outputs"]["y"], "initial": {
            "values": result.flatten().tolist(), "shape": list(result.shape)}}
        case["outputs"]["flat"] = {**case["outputs"]["y"], "initial": result.flatten().tolist()}
        cases.append(case)
        sizes.append(result.shape)
    assert lines(cases, " y.shape: ") == [str(list(shape)) for shape in sizes]
    for marker in (" shaped.verdicts: ", " flat.verdicts: "):
        assert lines(cases, marker) == ["+" * np.prod(shape, dtype=int) for shape in sizes]


def check_array_functions():
    """Small whole numbers keep NumPy's own results exact."""
    calls = []
    for shape in [(4,), (2, 4), (2, 1, 4), (4, 2, 2)]:
        a = random.integers(-9, 9, shape).astype("f8")
        for axis, name in itertools.product([None, *range(-len(shape), len(shape))],
                                            ["sum", "mean", "max", "min", "cumsum"]):
            result = (np.cumsum(a, axis).reshape(shape) if name == "cumsum"
                      else getattr(np, name)(a, axis, keepdims=True))
            call = f"{name}(a)" if axis is None else f"{name}(a, axis={axis})"
            calls += [(call, a, a, result), (f"max(a, 2) - {call}", a, a, np.maximum(a, 2) - result)]
        if len(shape) > 1:
            calls.append(("matmul(a, transpose(b))", a, a + 1, a @ np.swapaxes(a + 1, -1, -2)))
    for left, right in itertools.product([(3,), (2, 3), (4, 2, 3), (2, 1, 5, 3)], [(3,), (3, 5), (4, 3, 2)]):
        a, b = random.integers(-9, 9, left).astype("f8"), random.integers(-9, 9, right).astype("f8")
        # Doubles cannot hold the factors of the second product.
        calls += [("matmul(a, b)", a, b, a @ b), ("matmul(a * 2 ** 2000, b) / 2 ** 2000", a, b, a @ b)]
    cases = [{"dtypes": "f64", "inputs": {"a": a.tolist(), "b": b.tolist()}, "outputs": {
        "y": {"formula": call}, "right": {"formula": call, "initial": result.flatten().tolist()},
        "wrong": {"formula": call, "initial": np.nextafter(result, 99.5).flatten().tolist()}}}
        for call, a, b, result in calls]
    results = [call[-1] for call in calls]
    assert lines(cases, " y.shape: ") == [str(list(result.shape)) for result in results]
    assert lines(cases, " right.verdicts: ") == ["+" * result.size for result in results]
    assert lines(cases, " wrong.verdicts: ") == ["-" * result.size for result in results]


check_array_functions()
check_broadcasting()
check_layouts()
check_conversions()
check_other_files()
check_refusals()
check_allclose()
