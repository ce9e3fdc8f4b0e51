#include "kernels.r"
