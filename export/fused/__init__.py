"""The standard board network, written as an ONNX graph in the fewest and cheapest operators.

For one position, a traced graph spends as long on starting its hundreds of small operators as on matrix products.
This one computes the same outputs from the same weights. Export holds it to torch, and traces a network that differs.
"""
