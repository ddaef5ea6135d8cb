import numpy as np
import shapely
from scipy.spatial import Delaunay

from tdbench.core.regions import Floats

# As shares of the heat map's side.
_RADII = (0.08, 0.13, 0.2, 0.3, 0.45)
_ON_OUTLINE_CELLS = 2
_CONVEX_ENOUGH = 0.95


def fit_alpha_shape(points: Floats, size: int) -> shapely.Polygon | None:
    """The alpha shape that best traces contour points on a grid of `size` cells, or None if they span no area.

    No one alpha serves: too small a radius hollows out thick text, and too large a one fills the bay of
    curved text. Of several, we take the outline that passes the most points for its length.
    """
    if len(points) < 3:
        return None
    hull = shapely.convex_hull(shapely.multipoints(points))
    if not isinstance(hull, shapely.Polygon):
        return None
    dots = shapely.points(points)

    def traced_share(shape: shapely.Polygon) -> float:
        ring = shape.exterior
        shapely.prepare(ring)
        return float(shapely.dwithin(ring, dots, _ON_OUTLINE_CELLS).mean())

    if traced_share(hull) >= _CONVEX_ENOUGH:
        return hull
    corners = points[Delaunay(points).simplices]
    triangles, radii = shapely.polygons(corners), _circumradii(corners)
    shapes = [hull]
    for radius in _RADII:
        if (small := radii <= radius * size).any():
            pieces = shapely.get_parts(shapely.coverage_union_all(triangles[small]))
            solid = shapely.polygons(shapely.get_exterior_ring(pieces))
            shapes.append(solid[shapely.area(solid).argmax()])
    return max(shapes, key=lambda shape: traced_share(shape) ** 2 / shape.length)


def _circumradii(corners: Floats) -> Floats:
    edges = np.roll(corners, -1, axis=1) - corners
    doubled_area = abs(edges[:, 0, 0] * edges[:, 1, 1] - edges[:, 0, 1] * edges[:, 1, 0])
    return np.linalg.norm(edges, axis=2).prod(axis=1) / np.maximum(2 * doubled_area, 1e-12)
