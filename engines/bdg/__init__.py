"""BERT distractor generation (Chung, Chan and Fan, 2020): a masked language model that writes wrong answers."""
