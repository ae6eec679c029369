"""Trains the glyph network. Usage: python train.py RIBBON OUTPUT.onnx STEPS [EARLIER.onnx.pt]

RIBBON comes from make-training-set.ts; OUTPUT.onnx.pt lets a later run go on from this one.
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


def loss_on(network, crops):
    # Systems smooth text with different gammas.
    strips = (crops[:, :, :HEIGHT].transpose(1, 2)[:, None] / 255) ** torch.exp(torch.randn(len(crops), 1, 1, 1) * 0.2)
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


def train(ribbon, steps, earlier=None):
    torch.manual_seed(1)
    starts = np.random.default_rng(1).integers(0, len(ribbon) - CROP, (steps, BATCH))
    network = GlyphNetwork().to(memory_format=torch.channels_last)
    if earlier:
        network.load_state_dict(torch.load(earlier))
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 2e-3 if earlier else 4e-3, total_steps=steps, pct_start=0.05, anneal_strategy="linear")
    errors = []
    for step, batch in enumerate(starts, 1):
        loss, wrong = loss_on(network, torch.from_numpy(np.stack([ribbon[start : start + CROP] for start in batch])))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
        errors.append(wrong)
        if step % 500 == 0:
            print(f"step {step}: {np.mean(errors[-500:]):.2%} of characters wrong", flush=True)
    return network


if __name__ == "__main__":
    ribbon_file, output, steps, *earlier = sys.argv[1:]
    torch.set_num_threads(1)
    trained = train(np.memmap(ribbon_file, np.uint8, "r").reshape(-1, HEIGHT + 3), int(steps), *earlier)
    torch.save(trained.state_dict(), f"{output}.pt")
    export(trained, output)
