"""`verify`: the derivation through the kernel, and the cross-checks that do not rely on the kernel."""
