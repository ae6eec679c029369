"""Trains the glyph network. Usage: python train.py RIBBON OUTPUT.onnx STEPS [EARLIER.onnx]

RIBBON comes from make-training-set.ts. With EARLIER.onnx, training goes on from that model.
Needs torch, numpy and onnx; nothing else in the project runs Python.
"""

import sys

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn
from torch.nn import functional as F

HEIGHT, STRIDE, CLASSES, WIDTH = 24, 2, 134, 128
BATCH, CROP = 16, 320


def layer(inputs, outputs, kernel, stride=1, padding=0, dilation=1):
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


class GlyphNetwork(nn.Module):
    """For every second column: a score for each class, two for a character's centre, one for fixed pitch."""

    def __init__(self):
        super().__init__()
        self.shapes = nn.Sequential(
            layer(1, 32, (4, 6), 2, (1, 2)),
            layer(32, 48, 3, (2, 1), 1),
            layer(48, WIDTH, (6, 3), 1, (0, 1)),
        )
        self.context = nn.ModuleList(layer(WIDTH, WIDTH, (1, 3), 1, (0, reach), (1, reach)) for reach in (1, 3, 6, 2))
        self.scores = nn.Conv2d(WIDTH, CLASSES + STRIDE + 1, 1)

    def forward(self, strip):
        features = self.shapes(strip)
        for step in self.context:
            features = features + step(features)
        return self.scores(features).squeeze(2).transpose(1, 2)


def strips_of(crops):
    return crops[:, :, :HEIGHT].transpose(1, 2)[:, None] / 255


def loss_on(network, crops):
    # Systems smooth text with different gammas.
    strips = strips_of(crops) ** torch.exp(torch.randn(len(crops), 1, 1, 1) * 0.2)
    with torch.autocast("cpu", torch.bfloat16):
        scores = network(strips.contiguous(memory_format=torch.channels_last))
    scores = scores.float()
    classes = crops[:, ::STRIDE, HEIGHT].long()
    centres = crops[:, :, HEIGHT + 1].reshape(len(crops), -1, STRIDE) / 255
    pitch = crops[:, ::STRIDE, HEIGHT + 2].float()
    # A character is judged at its centre, so that is where it counts; the ends of a crop lack context.
    weights = 0.15 + centres.amax(2) + 0.15 * (classes == 0)
    weights[:, :4] = weights[:, -4:] = 0
    naming = F.cross_entropy(scores[:, :, :CLASSES].flatten(0, 1), classes.flatten(), reduction="none")
    placing = F.binary_cross_entropy_with_logits(scores[:, :, CLASSES:-1], centres)
    pitching = F.binary_cross_entropy_with_logits(scores[:, :, -1], pitch, (classes != 0).float())
    wrong = (scores[:, :, :CLASSES].argmax(2) != classes)[(centres.amax(2) > 0.8) & (weights > 0)].float().mean()
    return (naming * weights.flatten()).sum() / weights.sum() + 2 * placing + 0.1 * pitching, wrong.item()


def export(network, file):
    """Weights are stored at half precision, and widened as the model loads."""
    axes = {"strip": {3: "width"}, "scores": {1: "steps"}}
    example = torch.zeros(1, 1, HEIGHT, CROP)
    torch.onnx.export(network.eval(), example, file, input_names=["strip"], output_names=["scores"], dynamic_axes=axes, dynamo=False)
    model = onnx.load(file)
    for weights in model.graph.initializer:
        if weights.data_type == onnx.TensorProto.FLOAT:
            name = weights.name
            weights.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weights).astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT))
    onnx.save(model, file)


@torch.no_grad()
def resume(network, file, strips):
    """An export has its normalisations folded into the convolutions. They are measured again on `strips`."""
    graph = onnx.load(file).graph
    stored = {weights.name.removesuffix(".half"): torch.tensor(numpy_helper.to_array(weights)).float() for weights in graph.initializer}
    *folded, last = [[stored[name] for name in node.input[1:]] for node in graph.node if node.op_type == "Conv"]
    features = strips
    for step, (kernel, bias) in zip([*network.shapes, *network.context], folded):
        convolution, norm, _ = step
        lengths = kernel.flatten(1).norm(dim=1).clamp(min=1e-6)
        convolution.weight.copy_(kernel / lengths[:, None, None, None])
        variance, mean = torch.var_mean(convolution(features), (0, 2, 3))
        norm.weight.copy_(lengths * (variance + norm.eps).sqrt())
        norm.bias.copy_(lengths * mean + bias)
        features = step(features) + (features if step in network.context else 0)
    network.scores.weight.copy_(last[0])
    network.scores.bias.copy_(last[1])


@torch.no_grad()
def muon_step(kernel, momentum, rate):
    """Muon: the momentum, made orthogonal by Newton-Schulz steps. torch's own takes no convolution kernels."""
    momentum.lerp_(kernel.grad, 0.05)
    update = kernel.grad.lerp(momentum, 0.95).flatten(1).bfloat16()
    update /= update.norm() + 1e-7
    for _ in range(5):
        gram = update @ update.T
        update = 3.4445 * update + (2.0315 * gram @ gram - 4.775 * gram) @ update
    kernel.mul_(1 - rate * 0.02).sub_(update.reshape(kernel.shape), alpha=rate)


def train(ribbon, steps, earlier=None):
    torch.manual_seed(1)
    starts = np.random.default_rng(1).integers(0, len(ribbon) - CROP, (steps, BATCH))

    def crops_at(places):
        return torch.from_numpy(np.stack([ribbon[start : start + CROP] for start in places]))

    network = GlyphNetwork()
    if earlier:
        resume(network, earlier, strips_of(crops_at(starts[:8].flatten())))
    network.to(memory_format=torch.channels_last)
    momenta = {step[0].weight: torch.zeros_like(step[0].weight) for step in [*network.shapes, *network.context]}
    optimizer = torch.optim.AdamW([weights for weights in network.parameters() if weights not in momenta], fused=True)
    errors = []
    for step, places in enumerate(starts, 1):
        pace = min(step / 100, 1 - step / steps)
        loss, wrong = loss_on(network, crops_at(places))
        network.zero_grad()
        loss.backward()
        optimizer.param_groups[0]["lr"] = 1.5e-3 * pace
        optimizer.step()
        for kernel, momentum in momenta.items():
            muon_step(kernel, momentum, 0.008 * pace)
        errors.append(wrong)
        if step % 500 == 0:
            print(f"step {step}: {np.mean(errors[-500:]):.2%} of characters wrong", flush=True)
    return network


if __name__ == "__main__":
    ribbon_file, output, steps, *earlier = sys.argv[1:]
    torch.set_num_threads(1)
    export(train(np.memmap(ribbon_file, np.uint8, "r").reshape(-1, HEIGHT + 3), int(steps), *earlier), output)
