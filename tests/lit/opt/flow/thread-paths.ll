; RUN: %{after} -passes=thread-paths %s | FileCheck %s
; An edge that decides a branch several blocks later gets its own copy of those blocks, unless size matters more.

declare void @a()
declare void @b()

; The store and the test of %c are repeated, so that %width is not tested on the path where it is 1.
; CHECK-LABEL: function @two_joins:
; CHECK-COUNT-2: {{ store}}
; CHECK-LABEL: function @for_size:
; CHECK: {{ store}}
; CHECK-NOT: {{ store}}
define void @two_joins(i1 %narrow, i1 %c, i32 %other, ptr %p) {
  br i1 %narrow, label %first, label %wide
wide:
  call void @a()
  br label %first
first:
  %width = phi i32 [1, %0], [%other, %wide]
  store i32 %width, ptr %p
  br i1 %c, label %second, label %end
second:
  %is_one = icmp eq i32 %width, 1
  br i1 %is_one, label %end, label %more
more:
  call void @b()
  br label %end
end:
  ret void
}

define void @for_size(i1 %narrow, i1 %c, i32 %other, ptr %p) optsize {
  br i1 %narrow, label %first, label %wide
wide:
  call void @a()
  br label %first
first:
  %width = phi i32 [1, %0], [%other, %wide]
  store i32 %width, ptr %p
  br i1 %c, label %second, label %end
second:
  %is_one = icmp eq i32 %width, 1
  br i1 %is_one, label %end, label %more
more:
  call void @b()
  br label %end
end:
  ret void
}
