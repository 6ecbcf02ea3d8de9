# A place where the detector saw a face, in pixels.

float64 x
float64 y
float64 width
float64 height
float64 score
