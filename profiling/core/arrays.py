Singles = NDArray[np.float32]
Longs = NDArray[np.int64]
Flags = NDArray[np.bool_]
