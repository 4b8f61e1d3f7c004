"""Normal forms of terms about objects, each with its proof."""
