; LLVM 14's dialect: typed pointers, casts and selects in constants, and debug intrinsics.
;
; RUN: %execute %s --on o32-be,n64:0

%list = type { %node*, i32 (%list*)* }
%node = type { %list, i32 }

@last = global %node { %list { %node* null, i32 (%list*)* @count }, i32 5 }
@first = global %list { %node* @last, i32 (%list*)* bitcast (i32 (i8*)* @unused to i32 (%list*)*) }

define i32 @unused(i8* nocapture readnone %0) readnone {
  ret i32 -1
}

define i32 @count(%list* %0) argmemonly readonly {
  %2 = bitcast %list* %0 to %node*
  call void @llvm.dbg.value(metadata %node* %2, metadata !{}, metadata !DIExpression())
  %3 = getelementptr inbounds %node, %node* %2, i32 0, i32 1
  %4 = load i32, i32* %3
  ret i32 %4
}

define i32 @main() {
  %1 = load %node*, %node** getelementptr inbounds (%list, %list* @first, i32 0, i32 0)
  %2 = getelementptr %node, %node* %1, i32 0, i32 0
  %3 = load i32 (%list*)*, i32 (%list*)** getelementptr (%node, %node* @last, i32 0, i32 0, i32 1)
  %4 = call i32 %3(%list* %2)
  %5 = sub i32 %4, select (i1 icmp eq (%list* @first, %list* null), i32 0, i32 5)
  ret i32 %5
}

declare void @llvm.dbg.value(metadata, metadata, metadata)
