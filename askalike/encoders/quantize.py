"""Rewriting a transformer's graph to multiply in int8, with one scale for each token.

onnxruntime's own dynamic quantisation shares a scale over the whole batch, so a text's vector
depends on the texts beside it. A scale for each token does not, and it is more exact too.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

# Seven bits: on processors without VNNI, products of 8-bit weights can overflow.
WEIGHT_LEVELS = 63
STEP, ZERO, LAST_AXIS = "askalike/step", "askalike/zero", "askalike/last_axis"


def quantized_graph(path: Path) -> bytes:
    model = onnx.load(str(path))
    graph = model.graph
    opset = next(entry.version for entry in model.opset_import if entry.domain in ("", "ai.onnx"))
    weights = {tensor.name: tensor for tensor in graph.initializer}
    constants: dict[str, Any] = {
        STEP: np.array(1 / 127, np.float32),
        ZERO: np.array(128, np.uint8),
        LAST_AXIS: np.array([-1], np.int64),
    }
    nodes, quantized = [], set()
    for node in graph.node:
        weight = weights.get(node.input[1]) if node.op_type == "MatMul" else None
        if weight is None or len(weight.dims) != 2 or weight.data_type != onnx.TensorProto.FLOAT:
            nodes.append(node)
            continue
        tokens, name, result = node.input[0], weight.name, node.output[0]
        if tokens not in quantized:
            quantized.add(tokens)
            nodes += _quantize_tokens(tokens, opset)
        matrix = numpy_helper.to_array(weight)
        scales = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / WEIGHT_LEVELS
        constants[f"{name}/int8"] = np.round(matrix / scales).astype(np.int8)
        constants[f"{name}/scales"] = scales
        inputs = [f"{tokens}/uint8", f"{name}/int8", STEP, f"{name}/scales", ZERO]
        nodes += [
            helper.make_node(
                "MatMulIntegerToFloat", inputs, [f"{result}/relative"], domain="com.microsoft"
            ),
            helper.make_node("Mul", [f"{result}/relative", f"{tokens}/peak"], [result]),
        ]
    tensors = [*weights.values(), *(numpy_helper.from_array(v, k) for k, v in constants.items())]
    used = {name for node in nodes for name in node.input}
    kept = [tensor for tensor in tensors if tensor.name in used]
    rewritten = helper.make_graph(nodes, graph.name, graph.input, graph.output, kept)
    opsets = [entry for entry in model.opset_import if entry.domain != "com.microsoft"]
    opsets.append(helper.make_opsetid("com.microsoft", 1))
    result_model = helper.make_model(rewritten, opset_imports=opsets, ir_version=model.ir_version)
    return bytes(result_model.SerializeToString())


def _quantize_tokens(tokens: str, opset: int) -> list[onnx.NodeProto]:
    size, peak, relative = f"{tokens}/abs", f"{tokens}/peak", f"{tokens}/scaled"
    return [
        helper.make_node("Abs", [tokens], [size]),
        helper.make_node("ReduceMax", [size, LAST_AXIS], [peak])
        if opset >= 18
        else helper.make_node("ReduceMax", [size], [peak], axes=[-1]),
        helper.make_node("Div", [tokens, peak], [relative]),
        helper.make_node("QuantizeLinear", [relative, STEP, ZERO], [f"{tokens}/uint8"]),
    ]
