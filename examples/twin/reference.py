"""A small network as Keras computes it, with channels last. It saves its input and weights for
Twin.java, and each layer's result in activations.npz."""
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

random = np.random.RandomState(1)
images = random.rand(2, 8, 8, 3).astype("float32")
kernel = random.normal(0, 0.3, (3, 3, 3, 4)).astype("float32")
weights = random.normal(0, 0.3, (36, 5)).astype("float32")
for name, array in dict(images=images, kernel=kernel, weights=weights).items():
    np.save(name, array)

windows = sliding_window_view(images, (3, 3), axis=(1, 2))
conv = np.maximum(np.einsum("nhwcij,ijco->nhwo", windows, kernel), 0)
pool = conv.reshape(2, 3, 2, 3, 2, 4).max(axis=(2, 4))
scores = np.exp(pool.reshape(2, 36) @ weights)
classes = scores / scores.sum(axis=1, keepdims=True)

np.savez("activations.npz", images=images, kernel=kernel, conv=conv, pool=pool, classes=classes)
