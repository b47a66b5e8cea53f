// From the object to the view: as it was with the camera as it was, and as it was with the camera as it is.
uniform mat4 modelViewBefore;
uniform mat4 modelViewIfCameraStill;

// A ghost is drawn twice, and must land on its own depth.
invariant gl_Position;

out vec3 local;
out vec3 inView;
out vec3 facing;
out vec4 clipNow;
out vec4 clipBefore;
out vec4 clipIfCameraStill;

void main() {
  vec4 point = vec4(position, 1.0);
  local = position;
  inView = (modelViewMatrix * point).xyz;
  facing = normalMatrix * normal;
  gl_Position = clipNow = projectionMatrix * vec4(inView, 1.0);
  clipBefore = projectionMatrix * (modelViewBefore * point);
  clipIfCameraStill = projectionMatrix * (modelViewIfCameraStill * point);
}
