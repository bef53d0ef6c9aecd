"""Writes, into the folder given, the gallery's inputs and what SciPy, scikit-image and NumPy make of them."""

import itertools
import sys
import warnings
from pathlib import Path

import nibabel
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage, signal
from skimage import restoration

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


def windows(u, radius):
    """Each cell's box, along one more axis."""
    boxes = sliding_window_view(np.pad(u, radius, "symmetric"), (2 * radius + 1,) * u.ndim)
    return boxes.reshape(*u.shape, -1)


def bilateral(u, sigma=1, kappa=10, radius=2):
    offsets = np.indices((2 * radius + 1,) * u.ndim).reshape(u.ndim, -1) - radius
    near = np.exp(-(offsets**2).sum(0) / (2 * sigma**2))

    def mean(box):
        weights = near * np.exp(-((box - box[box.size // 2]) ** 2) / (2 * kappa**2))
        return np.nansum(weights * box) / np.nansum(weights)

    return ndimage.generic_filter(u, mean, 2 * radius + 1)


def non_local_means(u, radius, h=10, noise=3):
    """Buades, Coll and Morel's, with SciPy's mean over each patch."""
    wide = np.pad(u, radius + 1, constant_values=np.nan)
    inner = (slice(radius + 1, -radius - 1),) * u.ndim
    total, weights = np.zeros_like(u), np.zeros_like(u)
    for offset in itertools.product(range(-radius, radius + 1), repeat=u.ndim):
        other = np.roll(wide, offset, range(u.ndim))
        distance = leaving_out(lambda v: ndimage.uniform_filter(v, 3), (wide - other) ** 2)[inner]
        weight = np.nan_to_num(np.exp(-np.maximum(distance - 2 * noise**2, 0) / h**2))
        total += weight * np.nan_to_num(other[inner])
        weights += weight
    return total / weights


def leaving_out(mean, u):
    """Normalised convolution (Knutsson and Westin, 1993)."""
    return np.where(np.isnan(u), np.nan, mean(np.nan_to_num(u)) / mean(1.0 - np.isnan(u)))


def ranked(pick, u, radius):
    return np.where(np.isnan(u), np.nan, pick(windows(u, radius), -1))


def masked_richardson_lucy(u, psf, steps):
    estimate = np.full_like(u, 0.5)
    for _ in range(steps):
        ratio = np.where(np.isnan(u), 1, u / signal.convolve(estimate, psf, "same"))
        estimate *= signal.convolve(ratio, np.flip(psf), "same")
    return estimate + 0 * u


def masked_sobel(u):
    slope = np.einsum("i,j,k", [-1, 0, 1], [1, 2, 1], [1, 2, 1])
    rises = np.nan_to_num(windows(u, 1) - u[..., None])
    return np.sqrt(sum((rises @ np.moveaxis(slope, 0, axis).ravel()) ** 2 for axis in range(3))) + 0 * u


warnings.simplefilter("ignore", RuntimeWarning)
# Air, scalp, skull and brain.
scan = nibabel.load(SCAN).get_fdata()[:45, 80:109, 80:101].T
seeds = 0.3 * np.random.default_rng(1).random((30, 40))
arrays = {"seeds": seeds, "seeds-gray-scott": gray_scott(1 - 2 * seeds, seeds, 200)}
# Lopsided, and with even sizes, to show a kernel that is not turned or not centred.
psfs = {name: np.random.default_rng(2).random(shape) for name, shape in {"scan": (3, 2, 4), "slice": (12, 15)}.items()}
psfs = {name: psf / psf.sum() for name, psf in psfs.items()}
for name, u in {"scan": scan, "slice": scan[6]}.items():
    arrays |= {
        name: u,
        f"{name}-gaussian": ndimage.gaussian_filter(u, 2),
        f"{name}-median": ndimage.median_filter(u, 3),
        f"{name}-sobel": ndimage.generic_gradient_magnitude(u, ndimage.sobel),
        f"{name}-erosion": ndimage.grey_erosion(u, 3),
        f"{name}-dilation": ndimage.grey_dilation(u, 5),
        f"{name}-perona-malik": perona_malik(u, 10),
        f"{name}-psf": psfs[name],
        f"{name}-opening": ndimage.grey_opening(u, 3),
        f"{name}-closing": ndimage.grey_closing(u, 3),
        f"{name}-convolve": ndimage.convolve(u, psfs[name]),
        f"{name}-deconvolve": restoration.richardson_lucy(u, psfs[name], 10, clip=False),
        f"{name}-bilateral": bilateral(u, radius=1),
        f"{name}-non-local-means": non_local_means(u, 2),
        # Its first round changes nothing.
        f"{name}-total-variation": restoration.denoise_tv_chambolle(u, 10, eps=0, max_num_iter=21),
    }
masked = np.where(scan < 30, np.nan, scan)
arrays |= {
    "masked": masked,
    "masked-perona-malik": perona_malik(masked, 10),
    "masked-psf": psfs["scan"],
    "masked-gaussian": leaving_out(lambda u: ndimage.gaussian_filter(u, 2), masked),
    "masked-median": ranked(np.nanmedian, masked, 1),
    "masked-wide-median": ranked(np.nanmedian, masked, 3),
    "masked-sobel": masked_sobel(masked),
    "masked-opening": ranked(np.nanmax, ranked(np.nanmin, masked, 1), 1),
    "masked-convolve": leaving_out(lambda u: ndimage.convolve(u, psfs["scan"]), masked),
    "masked-deconvolve": masked_richardson_lucy(masked, psfs["scan"], 10),
    "masked-bilateral": bilateral(masked, radius=1),
    "masked-non-local-means": non_local_means(masked, 2),
    "labels": scan.astype(np.uint8),
    "labels-median": ndimage.median_filter(scan.astype(np.uint8), (3, 3, 5)),
    "labels-wide-median": ndimage.median_filter(scan.astype(np.uint8), (5, 7, 9)),
}
for name, array in arrays.items():
    np.save(Path(sys.argv[1]) / f"{name}.npy", array)
