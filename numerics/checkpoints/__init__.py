"""Reading the weight matrices of trained models, one at a time, from files, the hub or memory."""
