"""Layers with the names, arguments, defaults and weight layouts of Keras 3. Channels come last."""
