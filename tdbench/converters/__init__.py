"""Label and prediction files in and out, and the training labels made from them."""
