void main() { write(backdrop(ray_direction()), 1e9); }
