"""Saves arrays with NumPy, and checks what `find` says of them in a log of Findable.java.

Usage: check_find.py LOG CHECK
"""
import io
import json
import os
import pickle
import subprocess
import sys
import zipfile

import numpy as np

LOG = sys.argv[1]


def wave(phase, *shape):
    """Twice Findable.wave(), as its ops return it."""
    index = np.arange(np.prod(shape))
    return 2 * np.sin(index * index * phase).astype("float32").reshape(shape)


def run(*words):
    return subprocess.run(["oplog", LOG, "find", *words], capture_output=True, text=True)


def find(*words):
    done = run(*words, "--json")
    report = json.loads(done.stdout)
    unmatched = [row["name"] for row in report["arrays"] if row["verdict"] == "no match"]
    assert report["first_unmatched"] == (unmatched[0] if unmatched else None), report
    assert done.returncode == (1 if unmatched else 0), done
    return {row["name"]: row for row in report["arrays"]}


def find_all(*words, **arrays):
    np.savez("given.npz", **arrays)
    return find("given.npz", *words)


def expect(rows, verdict):
    assert rows
    for row in rows.values():
        assert row["verdict"] == verdict, row


def error(a, b):
    a, b = a.astype("float64"), b.astype("float64")
    return np.linalg.norm(a - b) / max(np.linalg.norm(a), np.linalg.norm(b))


def saved(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


def write(name, content):
    with open(name, "wb") as file:
        file.write(content)
    return name


def encodings():
    image = wave(1, 2, 3, 4, 5)
    arrays = {f"{order}{end}{size}": np.array(image, f"{end}f{size}", order=order)
              for order in "CF" for end in "<>" for size in "248"}
    arrays |= {kind: np.array([[1, -2, 3], [100, 5, 6]], kind, order="F")
               for kind in ("i1", ">i2", "i4", ">i8", "f4")}
    arrays |= dict(flags=wave(5, 40) > 0, bytes=(wave(5, 40) > 0).astype("u1"), scalar=3.75)
    for save in np.savez, np.savez_compressed:
        save("given.npz", **arrays)
        rows = find("given.npz")
        assert list(rows) == list(arrays)
        expect(rows, "match")
    assert abs(rows["F>2"]["nearest"]["error"] - error(arrays["F>2"], image)) < 1e-7
    for version in 1, 2, 3:
        expect(find(write("given.npy", saved(image, (version, 0)))), "match")
    rows = find(write("two.npy", saved(image) + saved(np.int8(99))))
    assert [row["verdict"] for row in rows.values()] == ["match", "no match"]

    others = dict(empty=np.zeros((0, 3)), names=np.array(["a", "é"]), complex=np.ones(2, "c8"),
                  days=np.zeros(2, "M8[D]"), records=np.zeros(2, [("a]'", "f4", 2), ("b", "i1")]))
    rows = find_all(image=image, **others)
    expect({"image": rows.pop("image")}, "match")
    assert list(rows) == list(others)
    expect(rows, "skipped")


def order():
    names = [f"arr_{i}" for i in range(12)]
    np.savez("given.npz", *[3.75] * 12)
    os.makedirs("folder", exist_ok=True)
    with zipfile.ZipFile("sorted.npz", "w") as archive:
        for name in sorted(names):
            content = saved(np.float64(9 if name in ("arr_2", "arr_10") else 3.75))
            archive.writestr(name + ".npy", content)
            write(f"folder/{name}.npy", content)
    write("folder/notes.txt", b"no array")
    for path in "given.npz", "sorted.npz", "folder":
        assert list(find(path)) == names
    assert "no match is 'arr_2'" in run("folder").stdout


def axes():
    image, flat, cube = wave(1, 2, 3, 4, 5), wave(2, 2, 84), wave(3, 3, 3, 3)
    many = wave(4, 1, 2, 3, 1, 4, 2, 3)
    cases = dict(
        channels_last=(image, image.transpose(0, 2, 3, 1)),
        kernel=(image, image.transpose(2, 3, 1, 0)),
        flattened=(image, image.transpose(0, 2, 3, 1).reshape(2, -1)),
        unflattened=(flat, flat.reshape(2, 3, 4, 7).transpose(0, 2, 3, 1)),
        weights=(flat, flat.T),
        sequence=(cube, cube.transpose(0, 2, 1)),
        time_first=(cube, cube.transpose(2, 0, 1)),
        batch_of_one=(cube, cube.transpose(1, 2, 0)[None]),
        five_axes=(many, many.squeeze().T))
    rows = find_all(**{name: given for name, (_, given) in cases.items()})
    expect(rows, "match")
    for name, (recorded, given) in cases.items():
        nearest = rows[name]["nearest"]
        arranged = given.reshape(nearest["reshape"]).transpose(nearest["transpose"])
        assert np.array_equal(arranged.ravel(), recorded.ravel()), name
        assert (nearest["op"]["op"], nearest["side"]) == ("mul_scalar", "output"), nearest


def differences():
    masked = wave(7, 64)
    masked[::2] = -2e9
    changed = masked.copy()
    changed[1] += 1
    holes = np.array([2, np.nan, 6, np.inf, 10])
    huge = wave(6, 50).astype("f8") * 0.5e200
    expect(find_all(masked=masked.astype("f8"), holes=holes, huge=huge * (1 + 1e-9),
                    long=np.array([2**60 + 1, 2, 3])), "match")
    rows = find_all(masked=changed, holes=np.where(np.isnan(holes), 0, holes), huge=huge * 1.25,
                    long=np.array([2**60, 2, 3]), length=np.ones(7),
                    shuffled=np.roll(wave(3, 27), 1))
    expect(rows, "no match")
    assert rows["holes"]["nearest"]["nonfinite"] == 1
    assert abs(rows["huge"]["nearest"]["error"] - 0.2) < 0.1
    assert rows["length"]["nearest"] is None
    near = wave(3, 3, 3, 3) * 1.01
    expect(find_all(near=near), "no match")
    expect(find_all("--rtol", "0.02", near=near), "match")


def crowd():
    """Of more arrays than a shortlist holds, the one that NumPy finds by trying all."""
    recorded = [wave(10 + i, 100) * factor for i in range(3000) for factor in (0.5, 1)]
    random = np.random.RandomState(1)
    given = {f"{i}": recorded[i] + random.normal(0, noise, 100)
             for i, noise in ((1, 1e-6), (2999, 0.01), (4001, 0.3), (5999, 0.6))}
    rows = find_all(**given)
    first = rows["1"]["nearest"]["op"]["id"]
    for name, array in given.items():
        errors = [error(array, other) for other in recorded]
        nearest = rows[name]["nearest"]
        assert nearest["op"]["id"] - first == np.argmin(errors) // 2, nearest
        slack = 1 if nearest["estimated"] else 1e-6
        assert 1 / (1 + slack) < nearest["error"] / min(errors) < 1 + slack, nearest
    expect(find_all("--from", str(first + 1), one=given["1"]), "no match")


def refusals():
    good = saved(np.ones((2, 3)))
    np.savez_compressed("good.npz", np.arange(1000))
    np.savez("ragged.npz", np.ones(2), weights=np.array([[1], [1, 2]], object))
    with open("good.npz", "rb") as file:
        archive = file.read()
    with zipfile.ZipFile("model.pt", "w") as model:
        model.writestr("model/data.pkl", pickle.dumps(1))
    with open("vast.npy", "wb") as file:
        file.write(good)
        file.truncate(3 << 30)
    os.mkfifo("fifo.npy")
    os.mkdir("nothing")

    def with_shape(shape):
        header = b"{'descr': '<f8', 'fortran_order': False, 'shape': %s}" % shape
        return good[:8] + bytes([len(header), 0]) + header

    for path, reason in {
        "ragged.npz": "weights.npy: it holds pickled Python objects",
        "model.pt": "is a pickle",
        "vast.npy": "more than 2 GiB",
        "fifo.npy": "not a regular file",
        "nothing": "has no .npy or .npz file",
        "absent.npy": "No such file",
        write("pickle.npy", pickle.dumps(np.ones(2))): "is a pickle",
        write("zero.npy", b""): "is empty",
        write("text.npy", b"1,2,3"): "no .npy or .npz file",
        write("short.npy", good[:-1]): "needs 48 bytes, and it has 47",
        write("header.npy", good[:20]): "ends inside its header",
        write("tail.npy", good + b"!"): "in what follows its array",
        write("version.npy", good.replace(b"\1\0", b"\4\0", 1)): "version 4.0",
        write("type.npy", good.replace(b"<f8", b"\33[m")): "'\\u001b[m' is none of NumPy's",
        write("negative.npy", with_shape(b"(-1,)")): "header is malformed",
        write("overflow.npy", with_shape(b"(4294967296, 4294967296)")): "too large",
        write("axes.npy", with_shape(b"(" + b"1," * 40 + b")")): "40 axes",
        write("cut.npz", archive[:-30]): "damaged or cut short",
        write("flipped.npz", archive[:500] + bytes([archive[500] ^ 1]) + archive[501:]): "damaged",
        write("names.npy", saved(np.array(["a"]))): "nothing to find",
    }.items():
        done = run(path)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done
        assert reason in done.stderr, done


globals()[sys.argv[2]]()
