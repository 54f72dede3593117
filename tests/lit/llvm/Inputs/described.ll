; A module with debug information, as a seed for the fuzzers.
source_filename = "d.c"
target datalayout = "e-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64"
target triple = "mipsel-unknown-linux-gnu"

%struct.p = type { i8, i64, [4 x i8] }

@g = internal thread_local global %struct.p zeroinitializer, align 8, !dbg !0

define dso_local i32 @f(i32 noundef signext %0, i64 noundef signext %1) local_unnamed_addr #0 !dbg !33 {
  %3 = alloca %struct.p, align 8, !DIAssignID !43
    #dbg_assign(i1 poison, !39, !DIExpression(), !43, ptr %3, !DIExpression(), !44)
    #dbg_value(i32 %0, !37, !DIExpression(), !44)
    #dbg_value(i64 %1, !38, !DIExpression(), !44)
  call void @llvm.lifetime.start.p0(ptr nonnull %3) #5, !dbg !45
    #dbg_assign(i8 0, !39, !DIExpression(DW_OP_LLVM_fragment, 0, 8), !46, ptr %3, !DIExpression(), !44)
  store i8 1, ptr %3, align 8, !dbg !47, !DIAssignID !48
    #dbg_assign(i8 1, !39, !DIExpression(DW_OP_LLVM_fragment, 0, 8), !48, ptr %3, !DIExpression(), !44)
  %4 = getelementptr inbounds nuw i8, ptr %3, i32 1, !dbg !49
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(7) %4, i8 0, i64 7, i1 false), !dbg !49, !DIAssignID !50
    #dbg_assign(i8 0, !39, !DIExpression(DW_OP_LLVM_fragment, 8, 56), !50, ptr %4, !DIExpression(), !44)
  %5 = getelementptr inbounds nuw i8, ptr %3, i32 8, !dbg !49
  store i64 %1, ptr %5, align 8, !dbg !47, !tbaa !51, !DIAssignID !54
    #dbg_assign(i64 %1, !39, !DIExpression(DW_OP_LLVM_fragment, 64, 64), !54, ptr %5, !DIExpression(), !44)
  %6 = getelementptr inbounds nuw i8, ptr %3, i32 16, !dbg !49
  store i32 97, ptr %6, align 8, !dbg !55, !tbaa !56, !DIAssignID !57
    #dbg_assign(i1 poison, !39, !DIExpression(DW_OP_LLVM_fragment, 128, 32), !57, ptr %6, !DIExpression(), !44)
  %7 = getelementptr inbounds nuw i8, ptr %3, i32 20, !dbg !49
  store i32 0, ptr %7, align 4, !dbg !49, !DIAssignID !58
    #dbg_assign(i32 0, !39, !DIExpression(DW_OP_LLVM_fragment, 160, 32), !58, ptr %7, !DIExpression(), !44)
    #dbg_value(i32 0, !40, !DIExpression(), !44)
    #dbg_value(i32 0, !41, !DIExpression(), !59)
  %8 = icmp sgt i32 %0, 0, !dbg !60
  br i1 %8, label %14, label %9, !dbg !62

9:                                                ; preds = %14, %2
  %10 = phi i32 [ 0, %2 ], [ %20, %14 ], !dbg !63
  %11 = call align 8 ptr @llvm.threadlocal.address.p0(ptr align 8 @g), !dbg !64
  %12 = call i32 @ext(ptr noundef nonnull %11, i32 noundef signext 0) #5, !dbg !65
  %13 = add nsw i32 %12, %10, !dbg !66
  call void @llvm.lifetime.end.p0(ptr nonnull %3) #5, !dbg !67
  ret i32 %13, !dbg !68

14:                                               ; preds = %2, %14
  %15 = phi i32 [ %21, %14 ], [ 0, %2 ]
  %16 = phi i32 [ %20, %14 ], [ 0, %2 ]
    #dbg_value(i32 %15, !41, !DIExpression(), !59)
    #dbg_value(i32 %16, !40, !DIExpression(), !44)
    #dbg_value(i32 %15, !69, !DIExpression(), !75)
  %17 = mul nuw nsw i32 %15, %15, !dbg !77
    #dbg_value(i32 %17, !74, !DIExpression(), !75)
  %18 = call i32 @ext(ptr noundef nonnull %3, i32 noundef signext -1) #5, !dbg !78
  %19 = add i32 %17, %16, !dbg !79
  %20 = add i32 %19, %18, !dbg !80
    #dbg_value(i32 %20, !40, !DIExpression(), !44)
  %21 = add nuw nsw i32 %15, 1, !dbg !81
    #dbg_value(i32 %21, !41, !DIExpression(), !59)
  %22 = icmp eq i32 %21, %0, !dbg !82
  br i1 %22, label %9, label %14, !dbg !83, !llvm.loop !84
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #2

declare !dbg !89 i32 @ext(ptr noundef, i32 noundef signext) local_unnamed_addr #3

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

declare nonnull ptr @llvm.threadlocal.address.p0(ptr nonnull) #4

attributes #0 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="mips32r2"  }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #3 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="mips32r2"  }
attributes #4 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { nounwind }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!23, !24, !25, !26, !27, !28}
!llvm.errno.tbaa = !{!29}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "g", scope: !2, file: !3, line: 1, type: !17, isLocal: true, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, enums: !4, globals: !10, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "d.c", directory: ".", checksumkind: CSK_MD5, checksum: "924163f4b4ccfc7252524698816ad46e")
!4 = !{!5}
!5 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "e", file: !3, line: 1, baseType: !6, size: 32, elements: !7)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !{!8, !9}
!8 = !DIEnumerator(name: "A", value: -1)
!9 = !DIEnumerator(name: "B", value: 0)
!10 = !{!11, !0}
!11 = !DIGlobalVariableExpression(var: !12, expr: !DIExpression())
!12 = distinct !DIGlobalVariable(scope: null, file: !3, line: 3, type: !13, isLocal: true, isDefinition: true)
!13 = !DICompositeType(tag: DW_TAG_array_type, baseType: !14, size: 32, elements: !15)
!14 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!15 = !{!16}
!16 = !DISubrange(count: 4)
!17 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "p", file: !3, line: 1, size: 192, elements: !18)
!18 = !{!19, !20, !22}
!19 = !DIDerivedType(tag: DW_TAG_member, name: "x", scope: !17, file: !3, line: 1, baseType: !6, size: 3, flags: DIFlagBitField, extraData: i64 0)
!20 = !DIDerivedType(tag: DW_TAG_member, name: "y", scope: !17, file: !3, line: 1, baseType: !21, size: 64, offset: 64)
!21 = !DIBasicType(name: "long long", size: 64, encoding: DW_ATE_signed)
!22 = !DIDerivedType(tag: DW_TAG_member, name: "n", scope: !17, file: !3, line: 1, baseType: !13, size: 32, offset: 128)
!23 = !{i32 7, !"Dwarf Version", i32 5}
!24 = !{i32 2, !"Debug Info Version", i32 3}
!25 = !{i32 1, !"wchar_size", i32 4}
!26 = !{i32 8, !"PIC Level", i32 1}
!27 = !{i32 7, !"PIE Level", i32 1}
!28 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!29 = !{!30, !30, i64 0}
!30 = !{!"int", !31, i64 0}
!31 = !{!"omnipotent char", !32, i64 0}
!32 = !{!"Simple C/C++ TBAA"}
!33 = distinct !DISubprogram(name: "f", scope: !3, file: !3, line: 3, type: !34, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !36, keyInstructions: true)
!34 = !DISubroutineType(types: !35)
!35 = !{!6, !6, !21}
!36 = !{!37, !38, !39, !40, !41}
!37 = !DILocalVariable(name: "n", arg: 1, scope: !33, file: !3, line: 3, type: !6)
!38 = !DILocalVariable(name: "w", arg: 2, scope: !33, file: !3, line: 3, type: !21)
!39 = !DILocalVariable(name: "l", scope: !33, file: !3, line: 3, type: !17)
!40 = !DILocalVariable(name: "s", scope: !33, file: !3, line: 3, type: !6)
!41 = !DILocalVariable(name: "i", scope: !42, file: !3, line: 3, type: !6)
!42 = distinct !DILexicalBlock(scope: !33, file: !3, line: 3, column: 58)
!43 = distinct !DIAssignID()
!44 = !DILocation(line: 0, scope: !33)
!45 = !DILocation(line: 3, column: 27, scope: !33)
!46 = distinct !DIAssignID()
!47 = !DILocation(line: 3, column: 38, scope: !33, atomGroup: 1, atomRank: 1)
!48 = distinct !DIAssignID()
!49 = !DILocation(line: 3, column: 38, scope: !33)
!50 = distinct !DIAssignID()
!51 = !{!52, !53, i64 8}
!52 = !{!"p", !30, i64 0, !53, i64 8, !31, i64 16}
!53 = !{!"long long", !31, i64 0}
!54 = distinct !DIAssignID()
!55 = !DILocation(line: 3, column: 43, scope: !33, atomGroup: 1, atomRank: 1)
!56 = !{!31, !31, i64 0}
!57 = distinct !DIAssignID()
!58 = distinct !DIAssignID()
!59 = !DILocation(line: 0, scope: !42)
!60 = !DILocation(line: 3, column: 71, scope: !61, atomGroup: 11, atomRank: 1)
!61 = distinct !DILexicalBlock(scope: !42, file: !3, line: 3, column: 58)
!62 = !DILocation(line: 3, column: 58, scope: !42, atomGroup: 12, atomRank: 1)
!63 = !DILocation(line: 3, scope: !33, atomGroup: 2, atomRank: 1)
!64 = !DILocation(line: 3, column: 113, scope: !33)
!65 = !DILocation(line: 3, column: 108, scope: !33)
!66 = !DILocation(line: 3, column: 107, scope: !33, atomGroup: 10, atomRank: 2)
!67 = !DILocation(line: 3, column: 118, scope: !33)
!68 = !DILocation(line: 3, column: 99, scope: !33, atomGroup: 10, atomRank: 1)
!69 = !DILocalVariable(name: "v", arg: 1, scope: !70, file: !3, line: 2, type: !6)
!70 = distinct !DISubprogram(name: "sq", scope: !3, file: !3, line: 2, type: !71, scopeLine: 2, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !73, keyInstructions: true)
!71 = !DISubroutineType(types: !72)
!72 = !{!6, !6}
!73 = !{!69, !74}
!74 = !DILocalVariable(name: "r", scope: !70, file: !3, line: 2, type: !6)
!75 = !DILocation(line: 0, scope: !70, inlinedAt: !76)
!76 = distinct !DILocation(line: 3, column: 82, scope: !61)
!77 = !DILocation(line: 2, column: 36, scope: !70, inlinedAt: !76, atomGroup: 1, atomRank: 2)
!78 = !DILocation(line: 3, column: 88, scope: !61)
!79 = !DILocation(line: 3, column: 87, scope: !61)
!80 = !DILocation(line: 3, column: 80, scope: !61, atomGroup: 6, atomRank: 2)
!81 = !DILocation(line: 3, column: 75, scope: !61, atomGroup: 7, atomRank: 2)
!82 = !DILocation(line: 3, column: 71, scope: !61, atomGroup: 4, atomRank: 1)
!83 = !DILocation(line: 3, column: 58, scope: !42, atomGroup: 5, atomRank: 1)
!84 = distinct !{!84, !85, !86, !87, !88}
!85 = !DILocation(line: 3, column: 58, scope: !42)
!86 = !DILocation(line: 3, column: 96, scope: !42)
!87 = !{!"llvm.loop.mustprogress"}
!88 = !{!"llvm.loop.unroll.disable"}
!89 = !DISubprogram(name: "ext", scope: !3, file: !3, line: 2, type: !90, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!90 = !DISubroutineType(types: !91)
!91 = !{!6, !92, !5}
!92 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !17, size: 32)
