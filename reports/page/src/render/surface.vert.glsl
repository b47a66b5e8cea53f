// From the scene's origin, which is at the camera, to the view as it is and as it was in the frame before.
uniform mat4 toView;
uniform mat4 toViewBefore;

// The instance: three rows of its matrix, the same for the frame before, and its own colour.
in vec4 nowX, nowY, nowZ, beforeX, beforeY, beforeZ, instanceTint;
in float instanceIsBox;

// A ghost is drawn twice, and must land on its own depth.
invariant gl_Position;

out vec3 local;
out vec3 inView;
out vec3 facing;
flat out float isBox;
out vec4 clipNow;
out vec4 clipBefore;
out vec4 clipIfCameraStill;

#ifdef LIT
in vec4 paint;
out vec3 inScene;
out vec3 sceneNormal;
out vec4 painted;
out vec2 texel;
flat out vec4 tint;
#endif

void main() {
  vec4 point = vec4(position, 1.0);
  vec4 now = vec4(point * mat3x4(nowX, nowY, nowZ), 1.0);
  vec4 before = vec4(point * mat3x4(beforeX, beforeY, beforeZ), 1.0);
  vec3 turned = normalize(normal * mat3(nowX.xyz, nowY.xyz, nowZ.xyz));
  local = position;
  inView = (toView * now).xyz;
  facing = mat3(toView) * turned;
  isBox = instanceIsBox;
  gl_Position = clipNow = projectionMatrix * vec4(inView, 1.0);
  clipBefore = projectionMatrix * (toViewBefore * before);
  clipIfCameraStill = projectionMatrix * (toView * before);
#ifdef LIT
  inScene = now.xyz;
  sceneNormal = turned;
  painted = paint;
  texel = uv;
  tint = instanceTint;
#endif
}
