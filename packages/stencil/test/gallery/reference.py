"""Writes, into the folder given, the gallery's inputs and what SciPy and NumPy make of them."""

import sys
from pathlib import Path

import nibabel
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage

SCAN = "/usr/share/mricron/templates/ch2.nii.gz"


def perona_malik(u, steps, kappa=10, rate=0.125):
    for _ in range(steps):
        change = np.zeros_like(u)
        for axis in range(u.ndim):
            ends = dict(prepend=u.take([0], axis), append=u.take([-1], axis))
            difference = np.nan_to_num(np.diff(u, axis=axis, **ends))
            change += np.diff(difference * np.exp(-((difference / kappa) ** 2)), axis=axis)
        u = u + rate * change
    return u


def gray_scott(u, v, steps, feed=0.0545, kill=0.062):
    for _ in range(steps):
        reaction = u * v * v
        u, v = (
            u + 0.16 * ndimage.laplace(u, mode="wrap") - reaction + feed * (1 - u),
            v + 0.08 * ndimage.laplace(v, mode="wrap") + reaction - (feed + kill) * v,
        )
    return v


# Air, scalp, skull and brain.
scan = nibabel.load(SCAN).get_fdata()[:61, 80:125, 70:103].T
seeds = 0.3 * np.random.default_rng(1).random((30, 40))
arrays = {"seeds": seeds, "seeds-gray-scott": gray_scott(1 - 2 * seeds, seeds, 200)}
for name, u in {"scan": scan, "slice": scan[16]}.items():
    arrays |= {
        name: u,
        f"{name}-gaussian": ndimage.gaussian_filter(u, 2),
        f"{name}-median": ndimage.median_filter(u, 3),
        f"{name}-sobel": ndimage.generic_gradient_magnitude(u, ndimage.sobel),
        f"{name}-erosion": ndimage.grey_erosion(u, 3),
        f"{name}-dilation": ndimage.grey_dilation(u, 5),
        f"{name}-perona-malik": perona_malik(u, 10),
    }
masked = np.where(scan < 30, np.nan, scan)
arrays |= {
    "masked": masked,
    "masked-perona-malik": perona_malik(masked, 10),
    "masked-median": np.median(sliding_window_view(np.pad(masked, 1, "edge"), (3, 3, 3)), (3, 4, 5)),
}
for name, array in arrays.items():
    np.save(Path(sys.argv[1]) / f"{name}.npy", array)
