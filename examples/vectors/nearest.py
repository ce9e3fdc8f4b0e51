"""Finds the nearest of a thousand vectors, over NumPy arrays."""
import numpy
import tenon

vectors = tenon.load("./vectors.so")
points = numpy.arange(3000, dtype=numpy.float32).reshape(1000, 3)
distances = [vectors.distance(point, [30, 31, 33]) for point in points]
print(numpy.argmin(distances), min(distances), round(vectors.median(distances)))
