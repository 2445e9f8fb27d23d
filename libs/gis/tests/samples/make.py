"""Writes the sample rasters with GDAL, a writer independent of our readers. Needs rasterio.

Each has 20 columns and 18 rows. A cell's height in metres is 100 + column + 20 * row, counted from
the north-west, and the cell in column 3 of row 2 is a void.
"""

from pathlib import Path

import numpy as np
import rasterio
from rasterio.transform import from_origin

HEIGHTS = 100.0 + np.arange(20 * 18).reshape(18, 20)
DEGREES = {"crs": "EPSG:4326", "transform": from_origin(-70.0, -33.0, 0.001, 0.001)}
UTM = {"crs": "EPSG:32719", "transform": from_origin(400_000, 6_300_000, 30, 30)}
TILED = {"tiled": True, "blockxsize": 16, "blockysize": 16}


def write(name, dtype, void, per_metre=1, tags=(), attributes=(), **options):
    samples = HEIGHTS * per_metre
    samples[2, 3] = void
    options = {"nodata": void, "width": 20, "height": 18, "count": 1, "dtype": dtype} | options
    with rasterio.open(Path(__file__).with_name(name), "w", **options) as file:
        file.update_tags(**dict(tags))
        for key, value in dict(attributes).items():
            setattr(file, key, value)
        file.write(samples.astype(dtype), 1)


write("degrees-undeclared-void.tif", "int16", -32767, nodata=None, blockysize=5, **DEGREES)
write("degrees-point.tif", "uint16", 0, tags={"AREA_OR_POINT": "Point"}, **DEGREES)
write("degrees-nan.tif", "float32", np.nan, compress="deflate", predictor=3, **TILED, **DEGREES)
write("degrees-scaled.tif", "int16", -1, 10, attributes={"scales": [0.1]}, **DEGREES)
write("utm-big-endian.tif", "int16", -99, compress="lzw", predictor=2, endianness="BIG", **UTM)
write("utm-bigtiff.tif", "float64", -1e300, compress="zstd", bigtiff="YES", **TILED, **UTM)
write("utm-feet.tif", "float32", -1, 1 / 0.3048, attributes={"units": ["ft"]}, **UTM)
write("utm.asc", "int16", -99, driver="AAIGrid", **UTM)
write("swiss.tif", "int16", -99, compress="deflate", **UTM | {"crs": "EPSG:2056"})
