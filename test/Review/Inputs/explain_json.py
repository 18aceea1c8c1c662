"""Checks the JSON that explain.cu gives for its first kernel."""

import json
import sys

document = json.load(open(sys.argv[1]))
assert document["version"] == 1
(kernel,) = document["kernels"]
assert (kernel["total"], kernel["limit"], kernel["memory"]) == (836, 32764, "constant")
assert [
    (p["name"], p["offset"], p["size"], p["padding"], p["residence"]) for p in kernel["parameters"]
] == [
    ("mode", 0, 1, 0, "in-place"),
    ("p", 8, 816, 7, "copied"),
    ("in", 824, 8, 0, "in-place"),
    ("n", 832, 4, 0, "in-place"),
]
(launch,) = kernel["launches"]
memory = {argument["path"]: argument["memory"] for argument in launch["arguments"]}
assert (memory["p.out"], memory["in"], memory["n"]) == ("device", "host", "value")
assert [variable["name"] for variable in kernel["shared"]] == ["slots", "dynamic"]
assert [variable["name"] for variable in kernel["locals"]] == ["history"]
compiled = kernel["compiled"]
assert (compiled["frame"], compiled["frameWithFix"]) == (2016, 1200)
assert compiled["blocks"] == [
    {"threads": 256, "registers": 256 * compiled["registers"], "fits": True}
]
