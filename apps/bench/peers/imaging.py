"""The scripts that an imaging scientist would write with SciPy, and the same filters in CuPy."""

import json
import sys
from pathlib import Path

import numpy as np


def scan(source, target, radius, sigma):
    import nibabel
    from scipy import ndimage

    image = nibabel.load(source)
    cells = ndimage.median_filter(np.asarray(image.dataobj), 2 * int(radius) + 1)
    sigmas = float(sigma) / np.array(image.header.get_zooms())
    smooth = ndimage.gaussian_filter(cells, sigmas, output=np.float32)
    nibabel.save(nibabel.Nifti1Image(smooth, image.affine), target)


def folder(source, target, extension, sigma):
    from PIL import Image
    from scipy import ndimage

    Path(target).mkdir(exist_ok=True)
    for path in sorted(Path(source).iterdir()):
        cells = np.asarray(Image.open(path))
        smooth = ndimage.gaussian_filter(cells, (float(sigma), float(sigma), 0), output=np.float32)
        image = Image.fromarray(np.rint(smooth).astype(np.uint8))
        image.save(Path(target) / f"{path.stem}.{extension}", quality=95, subsampling=0)


def photographs(target, count):
    """Cuts from scikit-image's photographs, in ten sizes of about 0.8 megapixels."""
    from PIL import Image
    from skimage import data

    Path(target).mkdir()
    originals = [Image.fromarray(load()) for load in (data.astronaut, data.coffee, data.chelsea, data.rocket)]
    for index in range(int(count)):
        image = originals[index % len(originals)]
        cut = (index // 2, index // 3, image.width, image.height)
        size = (1024 - 24 * (index % 10), 768 + 24 * (index % 10))
        image.resize(size, Image.LANCZOS, cut).save(Path(target) / f"p{index}.jpg", quality=90)


def filters(source, psf, results):
    """Prints the least of three times of each filter on the device, and saves a sample of its cells."""
    import cupy
    from cupyx.scipy import ndimage

    u, kernel = cupy.asarray(np.load(source)), cupy.asarray(np.load(psf))

    def richardson_lucy(steps):
        estimate = cupy.full_like(u, 0.5)
        for _ in range(steps):
            ratio = u / (ndimage.convolve(estimate, kernel, mode="constant") + 1e-12)
            estimate *= ndimage.correlate(ratio, kernel, mode="constant")
        return estimate

    rows = {
        "gaussian": lambda: ndimage.gaussian_filter(u, 2),
        "median": lambda: ndimage.median_filter(u, 3),
        "median, radius 2": lambda: ndimage.median_filter(u, 5),
        "sobel": lambda: ndimage.generic_gradient_magnitude(u, ndimage.sobel),
        "erosion": lambda: ndimage.grey_erosion(u, 3),
        "dilation": lambda: ndimage.grey_dilation(u, 3),
        "opening": lambda: ndimage.grey_opening(u, 3),
        "closing": lambda: ndimage.grey_closing(u, 3),
        "convolve": lambda: ndimage.convolve(u, kernel),
        "deconvolve": lambda: richardson_lucy(5),
    }
    seconds = {}
    for name, compute in rows.items():
        np.save(Path(results) / f"{name}.npy", compute().ravel()[::997].get())
        times = []
        for _ in range(3):
            start, end = cupy.cuda.Event(), cupy.cuda.Event()
            start.record()
            compute()
            end.record()
            end.synchronize()
            times.append(cupy.cuda.get_elapsed_time(start, end) / 1000)
        seconds[name] = min(times)
    print(json.dumps(seconds))


{task.__name__: task for task in (scan, folder, photographs, filters)}[sys.argv[1]](*sys.argv[2:])
