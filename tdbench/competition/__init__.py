"""The interface of the Robust Reading Competition's script, over our `icdar15` protocol."""
