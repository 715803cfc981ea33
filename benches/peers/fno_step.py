"""Seconds for one FNO training step in PyTorch, on one thread. The sizes are those of benches/operator-step.ts."""

import time
from itertools import pairwise

import torch

BATCH, POINTS, WIDTH, MODES, LAYERS, STEPS = 16, 128, 32, 16, 4, 200

torch.set_num_threads(1)
dense = [torch.nn.Conv1d(inputs, outputs, 1) for inputs, outputs in pairwise([1, *[WIDTH] * (LAYERS + 2), 1])]
spectral = [(torch.rand(WIDTH, WIDTH, MODES, dtype=torch.cfloat) / WIDTH**2).requires_grad_() for _ in range(LAYERS)]
optimiser = torch.optim.AdamW([*spectral, *(weights for layer in dense for weights in layer.parameters())])
start, truth = torch.randn(2, BATCH, 1, POINTS)


def step() -> None:
    planes = dense[0](start)
    for index, weights in enumerate(spectral):
        mixed = torch.einsum("bim,iom->bom", torch.fft.rfft(planes)[..., :MODES], weights)
        planes = torch.fft.irfft(mixed, POINTS) + dense[index + 1](planes)
        if index + 1 < LAYERS:
            planes = torch.nn.functional.gelu(planes)
    prediction = start + dense[-1](torch.nn.functional.gelu(dense[-2](planes)))
    optimiser.zero_grad()
    ((prediction - truth).norm(dim=2) / truth.norm(dim=2)).mean().backward()
    optimiser.step()


step()
started = time.process_time()
for _ in range(STEPS):
    step()
print((time.process_time() - started) / STEPS)
